<?xml version="1.0" encoding="utf-8"?>
<!-- A sample, not the output of a real run. -->
<testsuite name="price" tests="4" failures="2" errors="0" skipped="0">
  <testcase classname="tests.test_price" name="test_empty"/>
  <testcase classname="tests.test_price" name="test_boundary"><failure message="assertion failed"/></testcase>
  <testcase classname="tests.test_price" name="test_rounding"><failure message="assertion failed"/></testcase>
  <testcase classname="tests.test_price" name="test_negative"/>
</testsuite>
