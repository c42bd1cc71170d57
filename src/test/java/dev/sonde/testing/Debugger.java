package dev.sonde.testing;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.VMStartEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.StepRequest;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Debugs one forked JVM over loopback, as an IDE does. Between two calls, all of that JVM's threads are suspended. */
public final class Debugger implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 60_000;

    private final ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketListen"))
            .findAny()
            .orElseThrow();
    private final Map<String, Connector.Argument> arguments = connector.defaultArguments();
    private final String address;
    private @Nullable VirtualMachine vm;
    private @Nullable ThreadReference stopped;

    public Debugger() throws IOException, IllegalConnectorArgumentsException {
        Map.of("localAddress", "127.0.0.1", "port", "0", "timeout", Integer.toString(TIMEOUT_MILLIS))
                .forEach((name, value) ->
                        Objects.requireNonNull(arguments.get(name)).setValue(value));
        address = connector.startListening(arguments);
    }

    /** What makes a JVM call this debugger. */
    public String flag() {
        return "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1" + address.substring(address.lastIndexOf(':'));
    }

    public void accept() throws IOException, IllegalConnectorArgumentsException, InterruptedException {
        vm = connector.accept(arguments);
        next(VMStartEvent.class);
    }

    /** Runs until some thread enters the method. */
    public Location runTo(String type, String method) throws InterruptedException {
        if (vm().classesByName(type).isEmpty()) {
            ClassPrepareRequest prepared = vm().eventRequestManager().createClassPrepareRequest();
            prepared.addClassFilter(type);
            runUntil(prepared, ClassPrepareEvent.class);
        }
        Location start = vm().classesByName(type)
                .getFirst()
                .methodsByName(method)
                .getFirst()
                .location();
        return stopAt(vm().eventRequestManager().createBreakpointRequest(start));
    }

    /** Steps over one line. */
    public Location step() throws InterruptedException {
        return stopAt(vm().eventRequestManager()
                .createStepRequest(Objects.requireNonNull(stopped), StepRequest.STEP_LINE, StepRequest.STEP_OVER));
    }

    /** Lets the JVM run on alone. */
    public void leave() {
        vm().dispose();
    }

    private Location stopAt(EventRequest request) throws InterruptedException {
        LocatableEvent event = runUntil(request, LocatableEvent.class);
        stopped = event.thread();
        return event.location();
    }

    private <T extends Event> T runUntil(EventRequest request, Class<T> kind) throws InterruptedException {
        request.addCountFilter(1);
        request.enable();
        vm().resume();
        T event = next(kind);
        vm().eventRequestManager().deleteEventRequest(request);
        return event;
    }

    private <T extends Event> T next(Class<T> kind) throws InterruptedException {
        EventSet events = vm().eventQueue().remove(TIMEOUT_MILLIS);
        Event event = events == null ? null : events.iterator().next();
        if (!kind.isInstance(event)) {
            throw new AssertionError("The debugger waited for a " + kind.getSimpleName() + ", and got " + event);
        }
        return Objects.requireNonNull(kind.cast(event));
    }

    private VirtualMachine vm() {
        return Objects.requireNonNull(vm);
    }

    @Override
    public void close() throws IOException, IllegalConnectorArgumentsException {
        connector.stopListening(arguments);
    }
}
