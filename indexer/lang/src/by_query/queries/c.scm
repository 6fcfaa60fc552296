; C++ uses these patterns too, after its own.

(function_definition declarator: (_) @name) @definition.function

(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.constant

(type_definition type: (struct_specifier body: (_)) declarator: (type_identifier) @name) @definition.struct
(type_definition type: (union_specifier body: (_)) declarator: (type_identifier) @name) @definition.struct
(type_definition type: (enum_specifier body: (_)) declarator: (type_identifier) @name) @definition.enum
((type_definition type: (struct_specifier name: (_) @_tag !body) declarator: (_) @name) @declaration.struct
  (#eq? @_tag @name))
(type_definition declarator: (_) @name) @definition.type

; The driver tells a prototype from a variable by its declarator.
((declaration (storage_class_specifier) @_storage declarator: (_) @name) @declaration.variable
  (#eq? @_storage "extern"))
(declaration declarator: (_) @name) @definition.variable

(preproc_function_def name: (_) @name) @definition.macro
(preproc_def name: (_) @name value: (_)) @definition.macro
; Without a value, all but include guards.
((preproc_def name: (_) @name) @definition.macro
  (#not-match? @name "_(H|HH|HPP|HXX|INCLUDED)_*$"))

(call_expression function: (_) @name) @call
