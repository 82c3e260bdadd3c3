"""From diagrams to values: functors, and the measures that compare their results."""
