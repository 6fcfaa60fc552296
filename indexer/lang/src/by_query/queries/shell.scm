(function_definition name: (_) @name) @definition.function

; By convention, a script's settings are in capitals.
((program (variable_assignment name: (variable_name) @name) @definition.variable)
  (#match? @name "^[A-Z][A-Z0-9_]+$"))
((program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable)
  (#match? @name "^[A-Z][A-Z0-9_]+$"))

; Most commands are programs, and no calls.
(command_name (word) @call.bare)
((command name: (_) @_command . argument: (word) @call.bare)
  (#any-of? @_command "trap" "time" "exec"))
