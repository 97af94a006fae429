(class_heritage [(identifier) @inherit (member_expression property: (_) @inherit)])
