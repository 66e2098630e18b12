package dev.reckon.dashboard;

import dev.reckon.internal.history.ChildView;
import dev.reckon.internal.view.ChildState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lays out the children that have an order: a column for each step, and an edge from each to those that need it. One
 * cell is one unit of the edges' coordinates. Public methods are for templates.
 */
final class ChildGraph {
    private static final int MAX_LOOSE = 60;
    // The share of a column's width that a card takes; resource.css has the same figure.
    private static final double CARD = 0.86;

    private final Map<Cell, ChildView> cards = new HashMap<>();
    private final Map<String, Cell> places = new HashMap<>();
    private final Set<Cell> crossed = new HashSet<>();
    private final List<Edge> edges = new ArrayList<>();
    private final List<ChildView> loose;

    ChildGraph(List<ChildView> children) {
        Set<String> needed = new HashSet<>();
        children.forEach(child -> needed.addAll(child.after()));
        children.stream()
                .filter(child -> !child.after().isEmpty() || needed.contains(child.id()))
                .sorted(Comparator.comparingInt(ChildView::order))
                .forEach(this::place);
        // Those in trouble come first, so that the limit never hides them behind healthy ones.
        loose = children.stream()
                .filter(child -> !places.containsKey(child.id()))
                .sorted(Comparator.comparing((ChildView child) -> !child.blocking())
                        .thenComparing(child -> child.message().isEmpty()))
                .toList();
    }

    private void place(ChildView child) {
        List<Cell> sources =
                child.after().stream().map(places::get).filter(Objects::nonNull).toList();
        // Next to what it needs most directly, which keeps a chain on one line.
        int row = sources.stream()
                .max(Comparator.comparingInt(Cell::column))
                .map(Cell::row)
                .orElse(0);
        while (isTaken(new Cell(child.order(), row))) {
            row++;
        }
        Cell cell = new Cell(child.order(), row);
        cards.put(cell, child);
        places.put(child.id(), cell);
        sources.forEach(source -> connect(source, cell));
    }

    // An edge that skips columns needs a row that is free in all of them, or it would pass behind a card.
    private void connect(Cell from, Cell to) {
        int lane = from.row();
        while (between(from, to, lane).stream().anyMatch(cards::containsKey)) {
            lane++;
        }
        List<Cell> passage = between(from, to, lane);
        crossed.addAll(passage);
        StringBuilder path = new StringBuilder(point("M", from.column() + CARD, from.row()));
        Cell previous = from;
        for (Cell cell : passage) {
            path.append(curve(previous, cell)).append(point("L", cell.column() + CARD, cell.row()));
            previous = cell;
        }
        boolean met = Objects.requireNonNull(cards.get(from)).status() == ChildState.READY;
        edges.add(new Edge(path.append(curve(previous, to)).toString(), met));
    }

    private static List<Cell> between(Cell from, Cell to, int row) {
        return IntStream.range(from.column() + 1, to.column())
                .mapToObj(column -> new Cell(column, row))
                .toList();
    }

    private static String curve(Cell from, Cell to) {
        double middle = (from.column() + CARD + to.column()) / 2;
        return point("C", middle, from.row()) + point(" ", middle, to.row()) + point(" ", to.column(), to.row());
    }

    private static String point(String command, double x, int row) {
        return String.format(Locale.ROOT, "%s%.2f %.1f", command, x, row + 0.5);
    }

    private boolean isTaken(Cell cell) {
        return cards.containsKey(cell) || crossed.contains(cell);
    }

    /** Returns each step's cells from the top; a gap is null. */
    public List<List<@Nullable ChildView>> columns() {
        List<List<@Nullable ChildView>> columns = new ArrayList<>();
        int rows = height();
        for (int column = 0; column < width(); column++) {
            List<@Nullable ChildView> cells = new ArrayList<>();
            for (int row = 0; row < rows; row++) {
                cells.add(cards.get(new Cell(column, row)));
            }
            columns.add(cells);
        }
        return columns;
    }

    public int width() {
        return cards.keySet().stream().mapToInt(cell -> cell.column() + 1).max().orElse(0);
    }

    public int height() {
        return Math.max(rows(cards.keySet()), rows(crossed));
    }

    private static int rows(Set<Cell> cells) {
        return cells.stream().mapToInt(cell -> cell.row() + 1).max().orElse(0);
    }

    public List<Edge> edges() {
        return edges;
    }

    /** Returns the children that neither need another nor are needed. */
    public List<ChildView> loose() {
        return loose.subList(0, Math.min(loose.size(), MAX_LOOSE));
    }

    public int hidden() {
        return loose.size() - loose().size();
    }

    public int total() {
        return cards.size() + loose.size();
    }

    private record Cell(int column, int row) {}

    /** An SVG path, and whether the child that it starts from is ready. */
    record Edge(String path, boolean met) {}
}
