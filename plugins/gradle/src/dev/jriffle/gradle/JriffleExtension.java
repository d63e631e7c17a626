package dev.jriffle.gradle;

import dev.jriffle.plugin.Binary;
import dev.jriffle.plugin.Option;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.gradle.api.provider.Provider;

/**
 * The {@code jriffle} block. Its properties are plain, so that {@code runs = 5} works in the Kotlin DSL of every Gradle.
 * A path is a string, a file or a provider of one, and a relative path starts at the root project.
 */
public class JriffleExtension {
    private Integer runs;
    private Object seed;
    private String mode;
    private List<String> vary = new ArrayList<>();
    private String shard;
    private String changedSince;
    private Boolean debug;
    private Integer budget;
    private List<String> tests = new ArrayList<>();
    private List<String> include = new ArrayList<>();
    private List<String> exclude = new ArrayList<>();
    private String apiPattern;
    private Integer timeout;
    private Integer maxDelay;
    private Integer maxDelaySum;
    private Integer jobs;
    private Object out;
    private Object baseline;
    private Boolean writeBaseline;
    private String format;
    private List<String> packages = new ArrayList<>();
    private Number minConfidence;
    private Boolean listUnlikely;
    private Integer top;
    private List<String> testTasks = new ArrayList<>();
    private Boolean failOnFindings;
    private Boolean skip;
    private Object binary;

    /** Shuffled executions after the stock run. */
    public Integer getRuns() {
        return runs;
    }

    public void setRuns(Integer runs) {
        this.runs = runs;
    }

    /** A 64-bit integer from which the executions follow, or "random". */
    public Object getSeed() {
        return seed;
    }

    public void setSeed(Object seed) {
        this.seed = seed;
    }

    /** The mode of every execution: off, reverse, stable, full, stable2 or full2. */
    public String getMode() {
        return mode;
    }

    public void setMode(String mode) {
        this.mode = mode;
    }

    /** The kinds of hidden input to vary, or "all". */
    public List<String> getVary() {
        return vary;
    }

    public void setVary(List<String> vary) {
        this.vary = new ArrayList<>(vary);
    }

    /** A Git commit or branch. Only the tests that a change since then can reach are explored. */
    public String getChangedSince() {
        return changedSince;
    }

    public void setChangedSince(String changedSince) {
        this.changedSince = changedSince;
    }

    /** K/N, to run the Kth of N shares of the executions. */
    public String getShard() {
        return shard;
    }

    public void setShard(String shard) {
        this.shard = shard;
    }

    /** Whether jriffleTest goes on to find the cause of each finding. */
    public Boolean getDebug() {
        return debug;
    }

    public void setDebug(Boolean debug) {
        this.debug = debug;
    }

    /** The most launches to spend on debugging one test. */
    public Integer getBudget() {
        return budget;
    }

    public void setBudget(Integer budget) {
        this.budget = budget;
    }

    /** Patterns of the tests to run. */
    public List<String> getTests() {
        return tests;
    }

    public void setTests(List<String> tests) {
        this.tests = new ArrayList<>(tests);
    }

    /** Shuffle only these APIs, or callers with these prefixes. */
    public List<String> getInclude() {
        return include;
    }

    public void setInclude(List<String> include) {
        this.include = new ArrayList<>(include);
    }

    /** Leave these APIs or callers unshuffled. */
    public List<String> getExclude() {
        return exclude;
    }

    public void setExclude(List<String> exclude) {
        this.exclude = new ArrayList<>(exclude);
    }

    /** Shuffle only the JDK methods that match this regular expression. */
    public String getApiPattern() {
        return apiPattern;
    }

    public void setApiPattern(String apiPattern) {
        this.apiPattern = apiPattern;
    }

    /** The seconds that one test may take. */
    public Integer getTimeout() {
        return timeout;
    }

    public void setTimeout(Integer timeout) {
        this.timeout = timeout;
    }

    /** The milliseconds that one thread or task may be late. */
    public Integer getMaxDelay() {
        return maxDelay;
    }

    public void setMaxDelay(Integer maxDelay) {
        this.maxDelay = maxDelay;
    }

    /** The milliseconds that all delays together may hold up one test. */
    public Integer getMaxDelaySum() {
        return maxDelaySum;
    }

    public void setMaxDelaySum(Integer maxDelaySum) {
        this.maxDelaySum = maxDelaySum;
    }

    /** Executions to run side by side. */
    public Integer getJobs() {
        return jobs;
    }

    public void setJobs(Integer jobs) {
        this.jobs = jobs;
    }

    /** The results folder. */
    public Object getOut() {
        return out;
    }

    public void setOut(Object out) {
        this.out = out;
    }

    /** A file that lists accepted findings. */
    public Object getBaseline() {
        return baseline;
    }

    public void setBaseline(Object baseline) {
        this.baseline = baseline;
    }

    /** Whether to add the new findings to the baseline. */
    public Boolean getWriteBaseline() {
        return writeBaseline;
    }

    public void setWriteBaseline(Boolean writeBaseline) {
        this.writeBaseline = writeBaseline;
    }

    /** How to print the result: text, json or, for jriffleDebug and jriffleNulls, sarif. */
    public String getFormat() {
        return format;
    }

    public void setFormat(String format) {
        this.format = format;
    }

    /** For jriffleNulls, the packages to report on. */
    public List<String> getPackages() {
        return packages;
    }

    public void setPackages(List<String> packages) {
        this.packages = new ArrayList<>(packages);
    }

    /** For jriffleNulls, the least confidence of a listed site, from 0 to 1. */
    public Number getMinConfidence() {
        return minConfidence;
    }

    public void setMinConfidence(Number minConfidence) {
        this.minConfidence = minConfidence;
    }

    /** For jriffleNulls, whether to list the sites whose null is probably ruled out. */
    public Boolean getListUnlikely() {
        return listUnlikely;
    }

    public void setListUnlikely(Boolean listUnlikely) {
        this.listUnlikely = listUnlikely;
    }

    /** For jriffleNulls, how many methods and sites to list. */
    public Integer getTop() {
        return top;
    }

    public void setTop(Integer top) {
        this.top = top;
    }

    /** The names of the tasks that run the tests; by default test. */
    public List<String> getTestTasks() {
        return testTasks;
    }

    public void setTestTasks(List<String> testTasks) {
        this.testTasks = new ArrayList<>(testTasks);
    }

    /** Whether new findings fail the build, as they do by default. */
    public Boolean getFailOnFindings() {
        return failOnFindings;
    }

    public void setFailOnFindings(Boolean failOnFindings) {
        this.failOnFindings = failOnFindings;
    }

    /** Whether to do nothing. */
    public Boolean getSkip() {
        return skip;
    }

    public void setSkip(Boolean skip) {
        this.skip = skip;
    }

    /** A jriffle binary to use in place of the one for this platform. */
    public Object getBinary() {
        return binary;
    }

    public void setBinary(Object binary) {
        this.binary = binary;
    }

    /** What is set, by the name of its property. */
    final Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>();
        settings.put(Option.RUNS.property(), text(runs));
        settings.put(Option.SEED.property(), text(seed));
        settings.put(Option.MODE.property(), text(mode));
        settings.put(Option.VARY.property(), text(vary));
        settings.put(Option.SHARD.property(), text(shard));
        settings.put(Option.CHANGED_SINCE.property(), text(changedSince));
        settings.put(Option.DEBUG.property(), text(debug));
        settings.put(Option.BUDGET.property(), text(budget));
        settings.put(Option.TESTS.property(), text(tests));
        settings.put(Option.INCLUDE.property(), text(include));
        settings.put(Option.EXCLUDE.property(), text(exclude));
        settings.put(Option.API_PATTERN.property(), text(apiPattern));
        settings.put(Option.TIMEOUT.property(), text(timeout));
        settings.put(Option.MAX_DELAY.property(), text(maxDelay));
        settings.put(Option.MAX_DELAY_SUM.property(), text(maxDelaySum));
        settings.put(Option.JOBS.property(), text(jobs));
        settings.put(Option.OUT.property(), text(out));
        settings.put(Option.BASELINE.property(), text(baseline));
        settings.put(Option.WRITE_BASELINE.property(), text(writeBaseline));
        settings.put(Option.FORMAT.property(), text(format));
        settings.put(Option.PACKAGES.property(), text(packages));
        settings.put(Option.MIN_CONFIDENCE.property(), text(minConfidence));
        settings.put(Option.LIST_UNLIKELY.property(), text(listUnlikely));
        settings.put(Option.TOP.property(), text(top));
        settings.put(Settings.TEST_TASKS, text(testTasks));
        settings.put(Settings.FAIL_ON_FINDINGS, text(failOnFindings));
        settings.put(Settings.SKIP, text(skip));
        settings.put(Binary.PROPERTY, text(binary));
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    private static String text(Object value) {
        if (value instanceof Provider) {
            return text(((Provider<?>) value).getOrNull());
        }
        if (value instanceof Collection) {
            return ((Collection<?>) value).stream().map(JriffleExtension::text).collect(Collectors.joining(","));
        }
        return value == null ? "" : value.toString();
    }
}
