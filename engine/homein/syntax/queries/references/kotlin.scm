(call_expression . [(identifier) @call (navigation_expression (identifier) @call .)])
(user_type (identifier) @use)
(delegation_specifier [(user_type (identifier) @inherit) (constructor_invocation (user_type (identifier) @inherit))])

(import (qualified_identifier)) @import @tree
