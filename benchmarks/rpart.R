# rpart with its defaults, on a table from tables.write_for_r: Rscript rpart.R time|folds FILE
library(rpart)
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[2], stringsAsFactors = TRUE, na.strings = "")

if (arguments[1] == "time") {
  spent <- system.time(tree <- rpart(y ~ ., table))
  cat(spent[["user.self"]] + spent[["sys.self"]], nrow(tree$frame), "\n")
} else {
  # A line for each row: its fold, the leaves of that fold's tree, and its class probabilities or number.
  folds <- (seq_len(nrow(table)) - 1) %% 5
  for (fold in 0:4) {
    tree <- rpart(y ~ ., table[folds != fold, ])
    predicted <- predict(tree, table[folds == fold, ])
    write.table(cbind(fold, sum(tree$frame$var == "<leaf>"), predicted), row.names = FALSE, col.names = FALSE)
  }
}
