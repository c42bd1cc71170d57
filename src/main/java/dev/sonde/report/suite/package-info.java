/** The flame graphs and the index that a run of tests leaves. */
@NullMarked
package dev.sonde.report.suite;

import org.jspecify.annotations.NullMarked;
