((identifier) @call . (selector (argument_part)))
((selector [
  (unconditional_assignable_selector (identifier) @call)
  (conditional_assignable_selector (identifier) @call)])
  . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @call) . (argument_part))
(const_object_expression (type_identifier) @call)
(new_expression (type_identifier) @call)
(type_identifier) @use
(superclass (type_identifier) @inherit)
(mixins (type_identifier) @inherit)
(interfaces (type_identifier) @inherit)

(import_specification (configurable_uri (uri) @source)) @import
(import_specification (configurable_uri (uri) @source) (combinator "show" (identifier) @member)) @import
(library_export (configurable_uri (uri) @source)) @import
(part_directive (uri) @source) @import
(part_of_directive (uri) @source) @import
