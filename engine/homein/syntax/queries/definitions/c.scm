; C++ uses these patterns too.
(comment) @comment

(function_definition declarator: (_) @declarator) @function
(type_definition type: (struct_specifier body: (_) @body) declarator: (_) @declarator) @class
(type_definition declarator: (_) @declarator) @type
(struct_specifier name: (_) @name body: (_)) @class
(union_specifier name: (_) @name body: (_)) @class
(enum_specifier name: (_) @name body: (_)) @type
(enumerator name: (_) @name) @variable
(field_declaration declarator: (_) @declarator) @variable
(translation_unit (declaration declarator: (_) @declarator) @variable)
(declaration_list (declaration declarator: (_) @declarator) @variable)
(preproc_def name: (_) @name) @macro
(preproc_function_def name: (_) @name) @macro
