package dev.sonde.vm.hotspot;

import dev.sonde.core.Core;

/** A way to the VM's exported symbols and its memory. */
interface VmAccess {
    /** Its reads cannot crash, whatever the address. */
    VmAccess THROUGH_CORE = new VmAccess() {
        @Override
        public long symbol(String name) {
            return Core.vmSymbol(name);
        }

        @Override
        public long word(long address) {
            return VmMemory.word(address);
        }
    };

    /** 0 if the VM exports no such thing. */
    long symbol(String name);

    /** 0 for address 0. */
    long word(long address);
}
