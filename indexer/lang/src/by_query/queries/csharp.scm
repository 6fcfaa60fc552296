(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(delegate_declaration name: (_) @name) @definition.type

(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(destructor_declaration name: (_) @name) @definition.method
(operator_declaration operator: _ @name) @definition.method
(conversion_operator_declaration "operator" @name) @definition.method
(local_function_statement name: (_) @name) @definition.function

(property_declaration name: (_) @name) @definition.property
(indexer_declaration "this" @name) @definition.property
(event_declaration name: (_) @name) @definition.property
(event_field_declaration (variable_declaration (variable_declarator) @name)) @definition.variable
((field_declaration (modifier) @_modifier (variable_declaration (variable_declarator) @name)) @definition.constant
  (#eq? @_modifier "const"))
(field_declaration (variable_declaration (variable_declarator) @name)) @definition.variable
(enum_member_declaration name: (_) @name) @definition.constant

(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)

((invocation_expression function: (_) @name) @call
  (#not-eq? @name "nameof"))
(object_creation_expression type: (_) @name) @call.new
