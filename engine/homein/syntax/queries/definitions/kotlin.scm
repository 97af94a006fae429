[(line_comment) (block_comment)] @comment

(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name) @function
(class_declaration "interface" name: (_) @name) @type
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(type_alias type: (identifier) @name) @type
(property_declaration (variable_declaration . (identifier) @name)) @variable
(class_parameter ["val" "var"] . (identifier) @name) @variable
(enum_entry (identifier) @name) @variable
