/**
 * The labels and tasks that each thread carries, which the core reads from the heap.
 *
 * <p>All that a thread holds is made of the JDK's own classes. One object of Sonde's on a pool's thread would keep
 * Sonde's class loader alive, and with it the application that bundles Sonde. So {@code ThreadLabels}, {@code LabelNode} and
 * {@code LabelHistory} are only views of arrays, and it is the arrays that are stored.
 */
@NullMarked
package dev.sonde.label;

import org.jspecify.annotations.NullMarked;
