(comment) @comment

(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name) @variable)
(program (declaration_command (variable_assignment name: (variable_name) @name) @variable))

(command_name (word) @call (#match? @call "^\\w[\\w:.-]*$"))

(command name: (command_name) @_f . argument: (_) @source (#any-of? @_f "source" ".")) @import
