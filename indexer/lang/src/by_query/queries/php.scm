(class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(trait_declaration name: (_) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum

(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.method

(property_declaration (property_element) @name) @definition.variable
(const_declaration (const_element) @name) @definition.constant
(enum_case name: (_) @name) @definition.constant
((function_call_expression
  function: (_) @_function
  arguments: (arguments . (argument (_ (string_content) @name)))) @definition.constant
  (#any-of? @_function "define" "\\define"))

(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)

(function_call_expression function: [(name) (qualified_name)] @name) @call
(member_call_expression name: (name) @name) @call
(nullsafe_member_call_expression name: (name) @name) @call
(scoped_call_expression name: (name) @name) @call
(object_creation_expression [(name) (qualified_name)] @name) @call.new

(named_type (_) @reference)
(attribute . [(name) (qualified_name)] @reference)
(namespace_use_clause . [(name) (qualified_name)] @reference)
(binary_expression "instanceof" right: [(name) (qualified_name)] @reference)
(scoped_call_expression scope: [(name) (qualified_name)] @reference)
(scoped_property_access_expression scope: [(name) (qualified_name)] @reference)
(class_constant_access_expression . [(name) (qualified_name)] @reference)
[
  (class_constant_access_expression)
  (scoped_property_access_expression)
  (member_access_expression)
  (nullsafe_member_access_expression)
] @reference

; A constant, wherever a value stands.
((name) @reference (#match? @reference "^[A-Z][A-Z0-9_]+$"))

; A callable: `[$this, 'name']`.
((array_creation_expression
  . (array_element_initializer . [(variable_name) (class_constant_access_expression)] @_owner .)
  . (array_element_initializer . (_ . (string_content) @call.any .) .) .)
  (#match? @_owner "^[$]this$|::class$"))
