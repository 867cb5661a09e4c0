<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-quibble-graph">
    <comment>Quibble Canvas graph</comment>
    <sub-class-of type="application/json" />
    <icon name="quibble-canvas" />
    <glob pattern="*.qgraph" />
  </mime-type>
  <mime-type type="text/x-quibble-scribble">
    <comment>Quibble scribble</comment>
    <sub-class-of type="text/plain" />
    <glob pattern="*.qbl" />
  </mime-type>
</mime-info>
