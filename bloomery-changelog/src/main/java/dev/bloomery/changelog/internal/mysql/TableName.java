package dev.bloomery.changelog.internal.mysql;

/** A table's database and name, unquoted. */
record TableName(String schema, String name) {
    /** The form that is compared on a server with {@code lower_case_table_names}. */
    TableName lowerCase() {
        return new TableName(lowerCase(schema), lowerCase(name));
    }

    /** A letter at a time, as the server does it: a final sigma and a dotted I get no special treatment. */
    private static String lowerCase(String text) {
        StringBuilder lower = new StringBuilder(text.length());
        text.codePoints().map(Character::toLowerCase).forEach(lower::appendCodePoint);
        return lower.toString();
    }

    String quoted() {
        return "`" + schema.replace("`", "``") + "`.`" + name.replace("`", "``") + "`";
    }

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
