package dev.sonde.report.suite;

import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import dev.sonde.report.Summary;
import dev.sonde.sample.Metric;
import java.util.List;

/** The index of a suite: its tests by cost. The page has no script. */
final class SuitePage {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Tests by cost - Sonde</title>
            <style>
            :root { color-scheme: light dark; font: 14px/1.45 system-ui, sans-serif; }
            body { margin: 1.5rem; }
            h1 { font-size: 1.3rem; margin: 0; }
            table { border-collapse: collapse; width: 100%; }
            th, td { border-bottom: 1px solid #8884; padding: .4rem .8rem; text-align: left; vertical-align: top; }
            th { background: Canvas; position: sticky; top: 0; }
            td { overflow-wrap: anywhere; }
            tr > :nth-child(-n+2) { text-align: right; white-space: nowrap; width: 1%; }
            td:last-child { font: 12px/1.5 ui-monospace, monospace; white-space: pre-line; width: 50%; }
            pre { font-size: 12px; overflow-x: auto; }
            small { display: block; opacity: .7; }
            mark { border-radius: 3px; padding: 0 .3em; }
            </style>
            </head>
            <body>
            """;

    private SuitePage() {}

    /** @param full whether cheaper tests may have been left out */
    static String of(ProfileData whole, List<SuiteRow> rows, boolean full) {
        Metric metric = whole.metric();
        long total = rows.stream().mapToLong(SuiteRow::cost).sum();
        StringBuilder html = new StringBuilder(HEAD)
                .append("<h1><a href=\"" + MergedSuite.PAGE + "\">The whole suite's flame graph</a></h1>\n<pre>")
                .append(escape(new Summary(whole).text()))
                .append("</pre>\n<h1>Tests by cost</h1>\n<p>")
                .append(metric + ": " + Units.weight(metric, total) + " in " + (full ? "the costliest " : ""))
                .append(Units.count(rows.size()) + (rows.size() == 1 ? " test" : " tests"))
                .append(
                        ", from the latest run of each class. A test with enough samples has a flame graph of its own.</p>\n<table>\n")
                .append("<tr><th>Cost</th><th>Share</th><th>Test</th><th>Hottest methods</th></tr>\n");
        for (SuiteRow row : rows) {
            String name = escape(row.name());
            boolean sampled = row.cost() > 0;
            html.append("<tr><td>")
                    .append(sampled ? Units.weight(metric, row.cost()) : "")
                    .append("</td><td>")
                    .append(sampled ? Units.percent((double) row.cost() / total) : "")
                    .append("</td><td>")
                    .append(
                            row.hasPage()
                                    ? "<a href=\"" + SuiteIndex.PAGES + '/' + row.page() + "\">" + name + "</a>"
                                    : name)
                    .append(row.outcome().isEmpty() ? "" : " <mark>" + escape(row.outcome()) + "</mark>")
                    .append("<small>")
                    .append(escape(row.group()))
                    .append("</small></td><td>")
                    .append(sampled ? escape(row.hottest()) : "no samples")
                    .append("</td></tr>\n");
        }
        return html.append("</table>\n</body>\n</html>\n").toString();
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
