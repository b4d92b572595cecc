package dev.bloomery.cli.input;

import dev.bloomery.cli.input.TableSample.Row;
import java.util.List;
import java.util.regex.Pattern;

/** What a row's cells say about whether it is a header: a word above numbers is a name, a number above numbers is not. */
enum HeaderEvidence {
    HEADER,
    DATA,
    UNCLEAR;

    private static final int COMPARED_ROWS = 20;
    private static final int COMPARED_CHARACTERS = 100;

    /** Numbers and dates, addresses, URLs, host names, and long codes such as hashes. */
    private static final List<Pattern> VALUE_FORMS = List.of(
            Pattern.compile("(?=.*\\d)\\P{L}+"),
            Pattern.compile("\\S+@\\S+"),
            Pattern.compile("\\w+://.*"),
            Pattern.compile("[\\w.-]+\\.[a-z]{2,}"),
            Pattern.compile("(?=.*\\d.*\\d.*\\d)[\\w:+/=-]{8,}"));

    private static final int WORD = -1;

    static HeaderEvidence of(Row row, List<Row> table) {
        List<Row> below = table.stream()
                .filter(other -> other.line() > row.line())
                .limit(COMPARED_ROWS)
                .toList();
        boolean names = false;
        boolean values = false;
        for (int column = 0; column < row.cells().size(); column++) {
            String cell = row.cells().get(column);
            int form = cell.isEmpty() ? WORD : sharedForm(below, column);
            names |= form != WORD && form(cell) == WORD;
            values |= form != WORD && form(cell) == form;
        }
        return names == values ? UNCLEAR : names ? HEADER : DATA;
    }

    /** Whether a cell is a number, an address or the like, and so an unusual name. */
    static boolean isValue(String cell) {
        return form(cell) != WORD;
    }

    private static int sharedForm(List<Row> rows, int column) {
        List<Integer> forms = rows.stream()
                .filter(row -> column < row.cells().size())
                .map(row -> row.cells().get(column))
                .filter(cell -> !cell.isEmpty())
                .map(HeaderEvidence::form)
                .distinct()
                .toList();
        return forms.size() == 1 ? forms.get(0) : WORD;
    }

    private static int form(String cell) {
        String start = cell.substring(0, Math.min(cell.length(), COMPARED_CHARACTERS));
        for (int form = 0; form < VALUE_FORMS.size(); form++) {
            if (VALUE_FORMS.get(form).matcher(start).matches()) {
                return form;
            }
        }
        return WORD;
    }
}
