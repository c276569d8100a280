"""The figures that the papers print. What they only plot is missing."""

WHITE_DATA = {"training": (732, 4_979_346), "development": (125, 1_000_581), "test": (173, 1_364_515)}
WHITE_VOCABULARY = 71_293
NGRAMS = {("backoff", 5): 19.8911, ("interpolated", 8): 19.9815}
CACHES = {("backoff", 100): 12.3170, ("interpolated", 100): 12.2209}
NETWORKS = {(300, 20): 10.1960, (400, 5): 10.1721}  # by width and depth
# Each pair is for their two best shapes, in the order above.
COMMITTEES = {2: (9.6467, 9.5775), 3: (9.5060, 9.9305), 4: (9.4549, 9.6265), 5: (9.3534, 9.5326)}
COMMITTEE_WITH_NGRAM = (7.8512, 7.9346)
ONLINE = {"static": (10.1686, 10.1712), "dynamic": (3.6518, 3.5958), "interpolated": (3.9856, 3.7480)}
TOP_K = {
    "n-gram": (49.7, 71.3, 78.1),
    "n-gram with cache": (4.8, 69.5, 78.5),
    "static network": (61.1, 78.4, 81.4),
    "dynamic network": (72.2, 88.4, 92.0),
}
EFFECTS = {1: "medium", 5: "large", 10: "medium"}  # by k
LARGE_EFFECTS = {(2, 5), (2, 10), (3, 10)}  # by sentence length and k

DAM_TOKENS = 6_103_191
DAM = {  # RNN and LSTM, by sentence length and width
    (10, 50): (13.49, 12.86),
    (20, 50): (10.38, 9.66),
    (50, 50): (7.93, 6.81),
    (100, 50): (7.20, 6.40),
    (200, 50): (6.64, 5.60),
    (500, 50): (6.48, 4.72),
    (100, 20): (7.96, 7.11),
    (100, 100): (7.23, 5.72),
    (100, 200): (9.14, 5.68),
}
