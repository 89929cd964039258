<?xml version="1.0" encoding="utf-8"?>
<!-- A sample, not the output of a real run. -->
<testsuite name="price" tests="4" failures="1" errors="0" skipped="0">
  <testcase classname="tests.test_price" name="test_empty"><failure message="assertion failed"/></testcase>
  <testcase classname="tests.test_price" name="test_boundary"/>
  <testcase classname="tests.test_price" name="test_rounding"/>
  <testcase classname="tests.test_price" name="test_negative"/>
</testsuite>
