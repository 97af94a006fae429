(function_call_expression function: [(name) @call (qualified_name (name) @call)])
(member_call_expression name: (name) @call)
(nullsafe_member_call_expression name: (name) @call)
(scoped_call_expression name: (name) @call)
(scoped_call_expression scope: (name) @use)
(class_constant_access_expression . (name) @use)
(object_creation_expression [(name) @call (qualified_name (name) @call)])
(named_type [(name) @use (qualified_name (name) @use)])
(base_clause [(name) @inherit (qualified_name (name) @inherit)])
(class_interface_clause [(name) @inherit (qualified_name (name) @inherit)])
(use_declaration [(name) @inherit (qualified_name (name) @inherit)])

(namespace_use_declaration) @import @tree
(require_expression (_) @source) @import
(require_once_expression (_) @source) @import
(include_expression (_) @source) @import
(include_once_expression (_) @source) @import
