package dev.sonde.report.suite;

/**
 * A test that has run.
 *
 * @param id the same in every run
 * @param groupId of the tests that always run in one JVM, such as those of a class
 * @param outcome empty if it passed
 */
public record TestCase(String id, String groupId, String group, String name, String outcome) {}
