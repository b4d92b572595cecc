package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableReaderTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,Ada\n2,\"Hopper, G\"\n",
                "\uFEFFname,id\r\nAda,1\r\n\r\n,\r\n\"Hopper, G\",2",
                "id;Name\n1;Ada\n2;Hopper, G\n",
                "id\t NAME \r1\tAda\r2\tHopper, G\r",
                "id|name\n1|Ada\n2|Hopper, G\n",
                "\"id\";\"name\"\n\"1\";\"Ada\"\n\"2\";\"Hopper, G\"\n",
                "id, name\n1, Ada\n2, \"Hopper, G\"\n",
                "id,name\n\"1\"\t,\"Ada\"\t\n2\t,\"Hopper, G\" \n",
                "id,name\n1,Ada,\n2,\"Hopper, G\",\n",
                "sep=;\nid;name\n1;Ada\n2;Hopper, G\n",
                "Staff, by name\n\nid,name\n1,Ada\n2,\"Hopper, G\"\n",
                "\"Staff\" list\nid,name\n1,Ada\n2,\"Hopper, G\"\n",
                "Name\nid;name\n1;Ada\n2;Hopper, G\n",
                "Name,,\nid,name,age\n1,Ada,36\n2,\"Hopper, G\",85,\n",
                "Exported,today\nid,name,age\n1,Ada\n2,\"Hopper, G\",85\n",
                "name\nAda\nHopper, G\n",
                "sep=,\nname\nAda\n\"Hopper, G\"\n",
                "```csv\nname\nAda\nHopper, G\n```\n",
                "\n```\nname,id\nAda,1\n\"Hopper, G\",2\n```",
                "Staff\nname\n\"Ada\"\n\"Hopper, G\"\n"
            })
    void everyWayOfSavingGivesTheSameCells(String table) throws IOException {
        assertThat(cells(table, "name")).containsExactly("Ada", "Hopper, G");
    }

    @Test
    void quotedCellsKeepQuotesAndLineBreaks() throws IOException {
        assertThat(cells("id,name\n1,\"a \"\"b\"\"\nc\"\n2,5\" nail\n", "name"))
                .containsExactly("a \"b\"\nc", "5\" nail");
    }

    @Test
    void aValueThatEqualsTheColumnsNameIsAValue() throws IOException {
        assertThat(cells(",word\n0,a\n1,word\n2,z\n", "word")).containsExactly("a", "word", "z");
        assertThat(cells("word\na\n```\n", "word")).containsExactly("a", "```");
        assertThat(cells("word\na\nword\nz\n", "word")).containsExactly("a", "word", "z");
        assertThatThrownBy(() -> cells("id,channel\n1,email\n2,phone\n", "email"))
                .hasMessageContainingAll("no column 'email'", "'id', 'channel'");
    }

    @Test
    void anUnknownColumnListsThoseThatExist() {
        assertThatThrownBy(() -> cells("Staff\n\nid;name;city\n1;Ada;London, UK\n", "mail"))
                .hasMessageContainingAll("no column 'mail'", "line 3", "'id', 'name', 'city'");
    }

    @Test
    void anExactNameWinsAndTwoEqualNamesAreRefused() throws IOException {
        assertThat(cells("ID,id\n1,2\n", "id")).containsExactly("2");
        assertThatThrownBy(() -> cells("id,id\n1,2\n", "id")).hasMessageContaining("columns 1 and 2");
    }

    @Test
    void withoutNamesAllColumnsAreRead() throws IOException {
        try (RowReader table = open("Staff;;\nid;name;city\n1;Ada;A, B\n".getBytes(UTF_8), List.of())) {
            assertThat(table.columns()).containsExactly("id", "name", "city");
            assertThat(table.next()).isTrue();
            assertThat(table.cell(2)).isEqualTo("A, B");
            assertThat(table.line()).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,Ada,\n2,Bob,\n3,Cy,\n",
                "id,name\n1,Ada,,,\n2,Bob,,,\n3,Cy,,,\n",
                "id,name,\n1,Ada,\n2,Bob,\n3,Cy,\n",
                ",name\n1,Ada\n2,Bob\n3,Cy\n",
                "Exported,today\nBy,me\n\nid,name\n1,Ada\n2,Bob\n3,Cy\n",
                "Staff\nid;name\n1;Ada\n\n2;Bob\n3;Cy\n"
            })
    void theSameHeaderIsFoundByNameByNumberAndWithoutEither(String table) throws IOException {
        assertThat(cells(table, "name")).containsExactly("Ada", "Bob", "Cy");
        assertThat(cells(table, "2")).containsExactly("Ada", "Bob", "Cy");
        try (RowReader all = open(table.getBytes(UTF_8), List.of())) {
            assertThat(all.columns()).endsWith("name");
            assertThat(all.next()).isTrue();
            assertThat(all.cell(all.columns().size() - 1)).isEqualTo("Ada");
        }
    }

    @Test
    void rowsThatAreAllTooWideDoNotReplaceTheHeader() throws IOException {
        try (RowReader all = open("id,name\n1,Ada,x\n2,Bob,y\n3,Cy,z\n".getBytes(UTF_8), List.of())) {
            assertThatThrownBy(all::next).hasMessageContainingAll("line 2", "3 cells");
        }
    }

    @Test
    void wideTablesGetShortErrorsThatNameTheLimit() throws IOException {
        assertThat(cells(wide(16_384), "h16383")).containsExactly("v16383");
        assertThatThrownBy(() -> cells(wide(16_000), "mail"))
                .hasMessageContainingAll("no column 'mail'", "'h0'", "more")
                .message()
                .hasSizeLessThan(350);
        for (String column : List.of("h0", "h99999", "7")) {
            assertThatThrownBy(() -> cells(wide(100_000), column)).hasMessageContainingAll("line 1", "limit of 16,384");
        }
        assertThatThrownBy(() -> cells("a,b\n" + "1,2\n".repeat(200) + "x,".repeat(20_000), "a"))
                .hasMessageContainingAll("line 202", "limit of 16,384");
    }

    private static String wide(int columns) {
        String header = IntStream.range(0, columns).mapToObj(i -> "h" + i).collect(Collectors.joining(","));
        return header + "\n" + header.replace('h', 'v') + "\n";
    }

    @Test
    void brokenRowsNameTheirLine() {
        assertThatThrownBy(() -> cells("Staff\nid,name\n1,Ada\n2,\"Bob\n3,Cy\n", "id"))
                .hasMessageContainingAll("line 4", "quote");
        assertThatThrownBy(() -> cells("id,name,note\n\n\n1,\"A\nda\",\"open\n2,Bob,x\n", "id"))
                .hasMessageContainingAll("line 5", "quote");
        assertThatThrownBy(() -> cells("name,id\nAda,1\nHopper, G,2\n", "id"))
                .hasMessageContainingAll("line 3", "3 cells");
        byte[] latin1 = ("id,name\n" + "1,a\n".repeat(500) + "2,é\n").getBytes(ISO_8859_1);
        assertThatThrownBy(() -> cells(latin1, "id")).hasMessageContainingAll("line 502", "--encoding");
        assertThatThrownBy(() -> cells("", "id")).hasMessageContaining("no header");
    }

    private static List<String> cells(String table, String column) throws IOException {
        return cells(table.getBytes(UTF_8), column);
    }

    private static List<String> cells(byte[] bytes, String column) throws IOException {
        List<String> cells = new ArrayList<>();
        try (RowReader table = open(bytes, List.of(column))) {
            while (table.next()) {
                cells.add(table.cell(0));
            }
        }
        return cells;
    }

    private static RowReader open(byte[] bytes, List<String> columns) throws IOException {
        Input input = Input.of("table.csv", new ByteArrayInputStream(bytes), UTF_8);
        return RowReader.open(input, Dialect.DEFAULT, columns, warning -> {});
    }
}
