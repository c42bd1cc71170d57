package workloads;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Two threads over H2, for so many seconds. By every metric, the method {@code report} is the costly one. */
public class Shop {
    static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:shop")) {
            long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
            Thread other = Thread.ofPlatform().start(() -> serve(connection, end));
            serve(connection, end);
            other.join();
        }
    }

    static void serve(Connection connection, long end) {
        try (Statement statement = connection.createStatement()) {
            for (int i = 0; System.nanoTime() < end; i++) {
                report(statement, i);
                price(i);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static void report(Statement statement, int round) throws SQLException {
        synchronized (KEPT) {
            ResultSet rows = statement.executeQuery(
                    "select sum(length(x || 'a')) from system_range(1, " + (20_000 + round) + ")");
            rows.next();
            KEPT.add(new byte[KEPT.size() < 200 ? 200_000 : 0]);
        }
    }

    static String price(int item) {
        return Integer.toString(item).repeat(100);
    }
}
