-- A decision tree from dtviz that predicts subscribed (CART, 6 leaves, 4,521 rows).
--   prediction: the predicted class
--   probability: the probability of the predicted class
--   leaf: the id of the node where the row ends, as in dtviz predict --leaf
--
-- Text must be spelt as in training, with the same case and spaces.
-- A missing value must be NULL, not empty text, NaN or a marker such as NA.
SELECT *,
  CASE
    WHEN t."last campaign" = 'success' THEN 'yes'
    ELSE CASE
      WHEN t."month" IN ('Oct', 'Mar', 'Dec') THEN 'no'
      ELSE CASE
        WHEN t."age" > 60.5 THEN 'no'
        ELSE CASE
          WHEN t."contacted by" IN ('unknown', 'telephone') THEN 'no'
          ELSE CASE
            WHEN t."month" = 'Jun' THEN 'no'
            ELSE 'no'
          END
        END
      END
    END
  END AS prediction,
  CASE
    WHEN t."last campaign" = 'success' THEN 0.6434108527131783e0
    ELSE CASE
      WHEN t."month" IN ('Oct', 'Mar', 'Dec') THEN 0.6048387096774194e0
      ELSE CASE
        WHEN t."age" > 60.5 THEN 0.6666666666666666e0
        ELSE CASE
          WHEN t."contacted by" IN ('unknown', 'telephone') THEN 0.9512195121951219e0
          ELSE CASE
            WHEN t."month" = 'Jun' THEN 0.6153846153846154e0
            ELSE 0.8984771573604061e0
          END
        END
      END
    END
  END AS probability,
  CASE
    WHEN t."last campaign" = 'success' THEN 10
    ELSE CASE
      WHEN t."month" IN ('Oct', 'Mar', 'Dec') THEN 2
      ELSE CASE
        WHEN t."age" > 60.5 THEN 9
        ELSE CASE
          WHEN t."contacted by" IN ('unknown', 'telephone') THEN 8
          ELSE CASE
            WHEN t."month" = 'Jun' THEN 7
            ELSE 6
          END
        END
      END
    END
  END AS leaf
FROM "data" t
