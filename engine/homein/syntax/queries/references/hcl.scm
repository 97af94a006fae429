(function_call (identifier) @call)
((variable_expr) . (get_attr (identifier) @use))
((variable_expr) @_root . (get_attr) . (get_attr (identifier) @use) (#eq? @_root "data"))
