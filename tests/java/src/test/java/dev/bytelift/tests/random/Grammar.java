package dev.bytelift.tests.random;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expands rules, read from resources, into random text. Later files add to the rules of earlier ones.
 *
 * <pre>
 * name:                 starts a rule
 * name (depth):         the same; once as many such rules are open as $depth says, name.leaf is used instead
 * 3| a ~ b              adds the alternatives a and b, each with weight 3; indented lines continue them
 * $name                 expands a rule; an alternative that names an empty rule is never chosen
 * ${name A=x; B+=y}     the same, while rule A is just x and rule B also has y; the name may be computed
 * #                     a number that is unique to this use of the alternative
 * </pre>
 */
final class Grammar {
    private static final Pattern HEADER = Pattern.compile("([\\w.]+)(?: \\((\\w+)\\))?:");
    private static final Pattern ALTERNATIVES = Pattern.compile("(\\d*)\\| ?(.*)", Pattern.DOTALL);
    private static final Pattern REFERENCE = Pattern.compile("\\$(\\w+)");
    private static final Pattern BINDING = Pattern.compile("\\s*(\\w+)(\\+?)=(.*)", Pattern.DOTALL);

    private final Random random;
    private final Map<String, String> depthRules = new HashMap<>();
    private final Map<String, Integer> depths = new HashMap<>();
    private Map<String, List<String>> rules = new HashMap<>();
    private int numbers;

    Grammar(Random random, List<String> files) {
        this.random = random;
        files.forEach(this::load);
    }

    private void load(String file) {
        List<String> rule = null;
        for (String entry : read(file + ".rules").replaceAll("(?m)^(//.*)?\n", "").split("\n(?! )")) {
            Matcher header = HEADER.matcher(entry);
            Matcher line = ALTERNATIVES.matcher(entry);
            if (header.matches()) {
                rule = rules.computeIfAbsent(header.group(1), name -> new ArrayList<>());
                depthRules.putIfAbsent(header.group(1), header.group(2));
            } else if (rule != null && line.matches()) {
                int weight = line.group(1).isEmpty() ? 1 : Integer.parseInt(line.group(1));
                for (String alternative : line.group(2).split("\\s+~\\s+")) {
                    rule.addAll(Collections.nCopies(weight, alternative));
                }
            } else {
                throw new IllegalArgumentException(file + " has a line that is no rule: " + entry);
            }
        }
    }

    private static String read(String resource) {
        try (InputStream stream = Grammar.class.getResourceAsStream(resource)) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String expand(String name) {
        String depthRule = depthRules.get(name);
        if (depthRule == null) {
            return substitute(choose(name));
        }
        if (depths.getOrDefault(depthRule, 0) >= Integer.parseInt(expand(depthRule))) {
            return expand(name + ".leaf");
        }
        depths.merge(depthRule, 1, Integer::sum);
        String text = substitute(choose(name));
        depths.merge(depthRule, -1, Integer::sum);
        return text;
    }

    private String choose(String name) {
        List<String> alternatives = rules.get(name);
        if (alternatives == null) {
            throw new IllegalArgumentException("there is no rule " + name);
        }
        while (true) {
            String chosen = alternatives.get(random.nextInt(alternatives.size()));
            if (REFERENCE.matcher(chosen).results().noneMatch(named -> List.of().equals(rules.get(named.group(1))))) {
                return chosen.contains("#") ? chosen.replace("#", Integer.toString(numbers++)) : chosen;
            }
        }
    }

    private String substitute(String pattern) {
        StringBuilder text = new StringBuilder();
        Matcher reference = REFERENCE.matcher(pattern);
        for (int at = 0; at < pattern.length();) {
            if (pattern.startsWith("${", at)) {
                int end = findOutsideBraces(pattern, at + 2, '}');
                text.append(call(pattern.substring(at + 2, end)));
                at = end + 1;
            } else if (reference.region(at, pattern.length()).lookingAt()) {
                text.append(expand(reference.group(1)));
                at = reference.end();
            } else {
                text.append(pattern.charAt(at++));
            }
        }
        return text.toString();
    }

    private String call(String text) {
        int at = findOutsideBraces(text, 0, ' ');
        String name = substitute(text.substring(0, at));
        Map<String, List<String>> outer = rules;
        rules = at < text.length() ? new HashMap<>(outer) : outer;
        while (at < text.length()) {
            int end = findOutsideBraces(text, at + 1, ';');
            bind(text.substring(at + 1, end));
            at = end;
        }
        String expanded = expand(name);
        rules = outer;
        return expanded;
    }

    private void bind(String text) {
        Matcher binding = BINDING.matcher(text);
        if (!binding.matches()) {
            throw new IllegalArgumentException("this binds nothing: " + text);
        }
        List<String> rule = new ArrayList<>(binding.group(2).isEmpty() ? List.of() : rules.get(binding.group(1)));
        if (!binding.group(3).isEmpty()) {
            rule.add(substitute(binding.group(3)));
        }
        rules.put(binding.group(1), rule);
    }

    private static int findOutsideBraces(String text, int start, char wanted) {
        int at = start;
        for (int open = 0; at < text.length() && (open > 0 || text.charAt(at) != wanted); at++) {
            open += text.charAt(at) == '{' ? 1 : text.charAt(at) == '}' ? -1 : 0;
        }
        return at;
    }
}
