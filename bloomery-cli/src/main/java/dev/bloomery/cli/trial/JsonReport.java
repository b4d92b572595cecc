package dev.bloomery.cli.trial;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** A report for programs. */
final class JsonReport {
    private JsonReport() {}

    static Map<String, Object> of(Report report) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("table", report.table());
        json.put("rows", report.rows());
        json.put("shared", report.shared());
        json.put("following", report.following());
        json.put("scanMillis", millis(report.scan()));
        json.put("columns", report.lines().stream().map(JsonReport::of).toList());
        json.put("notes", report.notes());
        return json;
    }

    private static Map<String, Object> of(Report.Line line) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("column", line.column());
        json.put("indexed", line.indexed());
        json.put("lookups", line.lookups());
        json.put("found", line.found());
        json.put("databaseReads", line.guard().databaseReads());
        json.put("falsePositives", line.guard().falsePositives());
        json.put("wrongAnswers", line.wrongAnswers());
        json.put("rejections", line.guard().rejections());
        json.put("absenceHits", line.guard().absenceHits());
        json.put("passedThrough", line.guard().passedThrough());
        json.put("promisedFpp", line.guard().promisedFpp());
        json.put("measuredFpp", line.guard().measuredFpp());
        json.put("filterBytes", line.guard().filterBytes());
        json.put("guardedMillis", millis(line.timeWith()));
        json.put("unguardedMillis", millis(line.timeWithout()));
        return json;
    }

    private static double millis(Duration time) {
        return Math.round(time.toNanos() / 1e3) / 1e3;
    }
}
