/** All that differs between VMs, behind {@link dev.sonde.vm.Vm}, and the JDK's internals that both use. */
@NullMarked
package dev.sonde.vm;

import org.jspecify.annotations.NullMarked;
