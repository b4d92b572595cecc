package dev.bloomery.changelog.internal.postgres;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The columns of a table or partition, as the stream describes them before its first row and after each change. */
record Relation(int oid, List<Attribute> columns) {
    /**
     * A column.
     *
     * @param inIdentity whether it is part of the replica identity. Only those columns have old values in the log.
     */
    record Attribute(String name, int type, boolean inIdentity) {}

    static Relation read(ByteBuffer message) {
        int oid = message.getInt();
        string(message); // schema
        string(message); // name
        message.get(); // kind of replica identity
        List<Attribute> columns = new ArrayList<>();
        for (int left = message.getShort(); left > 0; left--) {
            boolean inIdentity = (message.get() & 1) != 0;
            columns.add(new Attribute(string(message), message.getInt(), inIdentity));
            message.getInt(); // type modifier
        }
        return new Relation(oid, columns);
    }

    private static String string(ByteBuffer message) {
        int start = message.position();
        int length = 0;
        while (message.get() != 0) {
            length++;
        }
        return new String(message.array(), message.arrayOffset() + start, length, StandardCharsets.UTF_8);
    }
}
