(class_definition name: (_) @name) @definition.class
(trait_definition name: (_) @name) @definition.trait
(enum_definition name: (_) @name) @definition.enum
(object_definition name: (_) @name) @definition.module
(package_object name: (_) @name) @definition.module
(given_definition name: (_) @name) @definition.module
(type_definition name: (_) @name) @definition.type

(function_definition name: (_) @name) @definition.function
(function_declaration name: (_) @name) @definition.function

(val_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @definition.variable
(var_definition pattern: [(identifier) @name (identifiers (identifier) @name)]) @definition.variable
(val_declaration name: (_) @name) @definition.variable
(var_declaration name: (_) @name) @definition.variable
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name) @definition.class

(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base)

(call_expression function: [(identifier) (field_expression) (generic_function)] @name) @call
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type)] @name) @call.new
(infix_expression operator: (identifier) @call.any)
; A method without parameters is called without brackets.
(field_expression) @reference
(field_expression value: (identifier) @reference (#match? @reference "^[A-Z]"))
(type_identifier) @reference
