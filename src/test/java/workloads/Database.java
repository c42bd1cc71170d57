package workloads;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A real library: H2 parses, inserts, joins, sorts and refuses, in memory. Usage: Database SECONDS. */
public final class Database {
    static volatile long sink;

    static void round(Connection connection, Statement sql, int round) throws SQLException {
        sql.execute("create table item(id int primary key, kind int, name varchar(40), price decimal(9, 2))");
        sql.execute("create index on item(kind)");
        try (PreparedStatement insert = connection.prepareStatement("insert into item values (?, ?, ?, ?)")) {
            for (int i = 0; i < 300; i++) {
                insert.setInt(1, i % 290);
                insert.setInt(2, i % 17);
                insert.setString(3, "item " + i * round);
                insert.setDouble(4, i * 0.25);
                try {
                    insert.execute();
                } catch (SQLException duplicate) {
                    sink += duplicate.getErrorCode();
                }
            }
        }
        try (ResultSet rows = sql.executeQuery("select a.kind, sum(b.price), max(upper(b.name)) from item a join item b"
                + " on a.kind = b.kind where b.name like '%" + round % 10 + "%' group by a.kind order by 2 desc")) {
            while (rows.next()) sink += rows.getString(3).length();
        }
        sql.execute("drop table item");
    }

    public static void main(String[] args) throws SQLException {
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
                Statement sql = connection.createStatement()) {
            for (int round = 1; System.nanoTime() < end; round++) round(connection, sql, round);
        }
    }
}
