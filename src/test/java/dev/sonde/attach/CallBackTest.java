package dev.sonde.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.dynamic.DynamicAgent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The way back from a target on Windows and macOS. Without an {@code Instrumentation}, the agent sends a failure. */
@Timeout(60)
class CallBackTest {
    @TempDir
    Path folder;

    private Socket stranger() throws IOException {
        byte[] invitation = Files.readAllBytes(folder.resolve(DynamicAgent.PORT));
        return new Socket(
                InetAddress.ofLiteral(DynamicAgent.LOOPBACK),
                ByteBuffer.wrap(invitation).getInt());
    }

    @Test
    void onlyTheAgentGetsThroughAndASilentCallerDoesNotHoldItUp() throws IOException {
        try (CallBack callBack = new CallBack.Loopback(folder);
                Socket _ = stranger();
                Socket guessing = stranger()) {
            guessing.getOutputStream().write(new byte[DynamicAgent.SECRET_BYTES]);
            assertThat(guessing.getInputStream().read()).isEqualTo(-1);
            assertThat(callBack.connection()).isNull();

            DynamicAgent.agentmain(folder.toUri().toASCIIString(), null);

            try (SocketChannel agent = callBack.connection()) {
                assertThat(Message.readFrom(agent).text()).startsWith("Sonde could not be loaded");
            }
        }
    }

    @Test
    void theAgentSaysNothingToACommandThatLacksTheSecret() throws IOException {
        try (CallBack callBack = new CallBack.Loopback(folder)) {
            byte[] invitation = Files.readAllBytes(folder.resolve(DynamicAgent.PORT));
            invitation[invitation.length - 1]++;
            Files.write(folder.resolve(DynamicAgent.PORT), invitation);

            DynamicAgent.agentmain(folder.toUri().toASCIIString(), null);

            try (SocketChannel agent = callBack.connection()) {
                assertThat(Message.readFrom(agent)).isNull();
            }
        }
    }
}
