(class name: (_) @name) @definition.class
(module name: (_) @name) @definition.module

(method name: (_) @name) @definition.method
(singleton_method name: (_) @name) @definition.method
(alias name: (_) @name) @definition.method
((call !receiver method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name)) @definition.method
  (#any-of? @_macro "alias_method" "define_method"))
((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.property
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))

(assignment left: (constant) @name) @definition.constant

(superclass (_) @base)
((call !receiver method: (identifier) @_macro arguments: (argument_list [(constant) (scope_resolution)] @base))
  (#any-of? @_macro "include" "prepend" "extend"))

((call receiver: [(constant) (scope_resolution)] @name method: (identifier) @_method) @call.new
  (#eq? @_method "new"))
((call method: (_) @name) @call
  (#not-eq? @name "new"))

(constant) @reference

; A method is called by its name alone, unless a variable has that name.
(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(destructured_parameter (identifier) @local)
(optional_parameter name: (_) @local)
(keyword_parameter name: (_) @local)
(splat_parameter name: (_) @local)
(hash_splat_parameter name: (_) @local)
(block_parameter name: (_) @local)
(exception_variable (identifier) @local)
(left_assignment_list (identifier) @local)
(assignment left: (identifier) @local)
(operator_assignment left: (identifier) @local)
(for pattern: (identifier) @local)
(identifier) @call.bare
