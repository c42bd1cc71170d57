/** Shows a report on the desktop. */
@NullMarked
package dev.sonde.report.desktop;

import org.jspecify.annotations.NullMarked;
