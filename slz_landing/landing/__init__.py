"""From evidence to a chosen site, and from a site to setpoints."""
