package dev.sonde.attach;

import java.io.Closeable;
import java.io.IOException;
import java.io.StringReader;
import java.util.Properties;

/** A way to a JVM's attach listener. Any call may block for as long as the target does. */
interface AttachProtocol extends Closeable {
    Properties systemProperties() throws IOException;

    void loadAgent(String jar, String options) throws IOException;

    static Properties properties(String text) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(text));
        return properties;
    }

    static IOException notLoaded(String answer) {
        return new IOException(
                "it did not load the agent, for which it needs the module java.instrument (" + answer + ')');
    }
}
