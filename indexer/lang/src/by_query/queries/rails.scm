; Symbols that name methods, which Rails or Ruby itself will call.

((call method: (identifier) @_macro arguments: (argument_list (simple_symbol) @call.own) !receiver)
  (#match? @_macro "^(((skip|prepend|append)_)?(before|after|around)(_[a-z_]+)?|validate|helper_method|layout)$"))
((call method: (identifier) @_macro arguments: (argument_list (simple_symbol) @call.own .) !receiver)
  (#any-of? @_macro "set_callback" "skip_callback" "alias_method"))

((pair
  key: [(hash_key_symbol) (simple_symbol)] @_option
  value: [
    (simple_symbol) @call.own
    (array (simple_symbol) @call.own)
    (symbol_array (bare_symbol (string_content) @call.own))])
  (#match? @_option "^:?(if|unless|with|to|reject_if|guards?|(before|after)(_add|_remove)?)$"))

; The actions that a callback is for.
((call
  method: (identifier) @_macro
  arguments: (argument_list (pair
    key: (_) @_option
    value: [
      (simple_symbol) @reference
      (array (simple_symbol) @reference)
      (symbol_array (bare_symbol (string_content) @reference))])))
  (#match? @_macro "_action$")
  (#match? @_option "^:?(only|except)$"))

((call method: (identifier) @_macro arguments: (argument_list (simple_symbol) @call.any))
  (#eq? @_macro "delegate"))
((call method: (identifier) @_method arguments: (argument_list . (simple_symbol) @call.any))
  (#any-of? @_method "send" "public_send" "__send__" "try" "try!" "method" "respond_to?"))
(block_argument (simple_symbol) @call.any)

