; What C++ adds to c.scm.

(namespace_definition name: (_) @name) @definition.module
(class_specifier name: (_) @name body: (_)) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.interface

; The driver keeps those that declare a method.
(field_declaration declarator: (_) @name) @definition.variable

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

(new_expression type: (_) @name) @call.new
