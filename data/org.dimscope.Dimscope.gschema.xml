<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="dimscope">
  <schema id="org.dimscope.Dimscope" path="/org/dimscope/Dimscope/">
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="shapes" type="s">
      <choices>
        <choice value="formulas"/>
        <choice value="numbers"/>
        <choice value="both"/>
      </choices>
      <default>"formulas"</default>
      <summary>How a new window writes the shapes in the graph</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1200, 800)</default>
      <summary>Width and height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximized</summary>
    </key>
    <key name="sidebar-width" type="i">
      <range min="0" max="32767"/>
      <default>340</default>
      <summary>Width of the sidebar of a new window</summary>
    </key>
    <key name="open-sections" type="as">
      <default>[]</default>
      <summary>The folding sections of the sidebar that are open</summary>
    </key>
    <key name="recent-files" type="aay">
      <default>[]</default>
      <summary>Paths of the models opened last</summary>
    </key>
    <key name="python" type="ay">
      <default>b""</default>
      <summary>Path of the Python whose ONNX Runtime runs models</summary>
      <description>If it is empty, that is DIMSCOPE_PYTHON, or else the python3 on the path.</description>
    </key>
    <key name="verify-exports" type="b">
      <default>true</default>
      <summary>Whether an export is run beside the original, if there is a runtime</summary>
    </key>
  </schema>
</schemalist>
