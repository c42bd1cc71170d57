package dev.sonde.attach;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.Properties;

/** The one user of the JDK's attach, which not every Java has, and which reaches only VMs of its own kind. */
record JdkAttachApi(VirtualMachine jvm) implements AttachProtocol {
    static AttachProtocol open(long pid) throws IOException {
        try {
            return new JdkAttachApi(VirtualMachine.attach(Long.toString(pid)));
        } catch (AttachNotSupportedException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public Properties systemProperties() throws IOException {
        return jvm.getSystemProperties();
    }

    @Override
    public void loadAgent(String jar, String options) throws IOException {
        try {
            jvm.loadAgent(jar, options);
        } catch (AgentLoadException | AgentInitializationException e) {
            throw AttachProtocol.notLoaded(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() throws IOException {
        jvm.detach();
    }
}
