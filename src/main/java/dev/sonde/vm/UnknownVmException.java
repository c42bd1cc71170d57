package dev.sonde.vm;

/** This VM is not laid out in a way that Sonde knows. The message completes "because …". */
public final class UnknownVmException extends Exception {
    private static final long serialVersionUID = 1;

    public UnknownVmException(String reason) {
        super(reason);
    }

    public UnknownVmException(String reason, Throwable cause) {
        super(reason, cause);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
