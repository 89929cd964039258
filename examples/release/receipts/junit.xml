<?xml version="1.0" encoding="utf-8"?>
<!-- A sample, not the output of a real run. -->
<testsuite name="slugline" tests="24" failures="0" errors="0" skipped="1">
  <testcase classname="tests.test_slug" name="test_lowers[en]"/>
  <testcase classname="tests.test_slug" name="test_lowers[de]"/>
  <testcase classname="tests.test_slug" name="test_lowers[ko]"/>
  <testcase classname="tests.test_slug" name="test_lowers[ja]"/>
  <testcase classname="tests.test_slug" name="test_lowers[th]"/>
  <testcase classname="tests.test_slug" name="test_lowers[tr]"/>
  <testcase classname="tests.test_slug" name="test_joins_words[en]"/>
  <testcase classname="tests.test_slug" name="test_joins_words[de]"/>
  <testcase classname="tests.test_slug" name="test_joins_words[ko]"/>
  <testcase classname="tests.test_slug" name="test_joins_words[ja]"/>
  <testcase classname="tests.test_slug" name="test_joins_words[th]"/>
  <testcase classname="tests.test_slug" name="test_joins_words[tr]"/>
  <testcase classname="tests.test_slug" name="test_transliterates[en]"/>
  <testcase classname="tests.test_slug" name="test_transliterates[de]"/>
  <testcase classname="tests.test_slug" name="test_transliterates[ko]"/>
  <testcase classname="tests.test_slug" name="test_transliterates[ja]"/>
  <testcase classname="tests.test_slug" name="test_transliterates[th]"><skipped message="needs the optional ICU tables"/></testcase>
  <testcase classname="tests.test_slug" name="test_transliterates[tr]"/>
  <testcase classname="tests.test_slug" name="test_truncates[en]"/>
  <testcase classname="tests.test_slug" name="test_truncates[de]"/>
  <testcase classname="tests.test_slug" name="test_truncates[ko]"/>
  <testcase classname="tests.test_slug" name="test_truncates[ja]"/>
  <testcase classname="tests.test_slug" name="test_truncates[th]"/>
  <testcase classname="tests.test_slug" name="test_truncates[tr]"/>
</testsuite>
