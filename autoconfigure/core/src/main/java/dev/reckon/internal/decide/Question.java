package dev.reckon.internal.decide;

/** A fact that costs a request, and so is fetched only when a rule needs it. */
public enum Question implements Reason.Code {
    PRIMARY_IS_ALIVE("its primary may have been deleted since the watch last reported it"),
    PRIMARY_IS_CURRENT("its primary may have been edited or deleted since the watch last reported it"),
    COULD_BE_CREATED("the server may refuse a new object too"),
    MAY_WRITE_NOW("the write may restart Pods, and then needs a place among the staged restarts"),
    MARKED_OWNER_EXISTS("the resource that its marks name may still exist");

    /** What the server said. */
    public enum Answer {
        YES,
        /** As {@link #YES}, and no watch will tell when that changes. */
        YES_FOR_NOW,
        NO,
        UNKNOWN
    }

    private final String clause;

    Question(String clause) {
        this.clause = clause;
    }

    @Override
    public String clause() {
        return clause;
    }
}
