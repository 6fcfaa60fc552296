(class_declaration "extension" name: (_) @name) @extension
(class_declaration "struct" name: (_) @name) @definition.struct
(class_declaration "enum" name: (_) @name) @definition.enum
(class_declaration name: (_) @name) @definition.class
(protocol_declaration name: (_) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type
(macro_declaration "macro" . (simple_identifier) @name) @definition.macro

(function_declaration "func" . (simple_identifier) @name) @definition.function
(protocol_function_declaration "func" . (simple_identifier) @name) @definition.function
; The grammar calls the result's type a name too.
((function_declaration name: _ @name) @definition.function
  (#match? @name "^[-+*/%<>=!&|^~?.]+$"))
(init_declaration "init" @name) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name) @definition.method

(property_declaration (pattern (simple_identifier) @name) (computed_property)) @definition.property
(protocol_property_declaration (pattern (simple_identifier) @name)) @definition.property
(property_declaration (pattern (simple_identifier) @name)) @definition.variable
(enum_entry (simple_identifier) @name) @definition.constant

(inheritance_specifier (_) @base)

(call_expression . [(simple_identifier) (navigation_expression)] @name (call_suffix)) @call
(constructor_expression (user_type) @name) @call.new
(type_identifier) @reference
(navigation_expression target: (simple_identifier) @reference (#match? @reference "^[A-Z]"))
