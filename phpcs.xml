<?xml version="1.0"?>
<ruleset name="Tenantry">
  <file>src/runtimes/php</file>
  <file>examples/functions/php</file>
  <file>examples/starters/php</file>
  <file>test/fixtures/conformance/php</file>
  <arg name="extensions" value="php"/>
  <rule ref="PSR12"/>
</ruleset>
