(comment) @comment
(expression_statement . (string) @docstring .)
(decorator) @attribute

(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(assignment left: (identifier) @name) @variable
(type_alias_statement left: (type) @name) @type
