// A row is drawn with a chance that grows with its weight, its leverage and its nearness to a kink.
// Its lot depends on its number alone, so that later samples mostly repeat earlier ones.
#include <cmath>

#include "fit/risks.hpp"
#include "kernels/rows.hpp"
#include "partitions/slab.hpp"

namespace wasserfit {
namespace {

// Uniform from 0 to 1, by Steele, Lea and Flood's mixing function.
double lot_of(Index row) {
  auto bits = static_cast<std::uint64_t>(row + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return static_cast<double>(static_cast<std::int64_t>((bits ^ bits >> 31) >> 11)) * 0x1p-53;
}

struct Terms {
  Tile signs;
  Tile weights;
  Tile values;
  Tile slopes;
  Tile flipped;
  Tile nearness;
  Tile merits;  // 1 on average
};

class Sweep {
 public:
  Sweep(const Slab& slab, const Matrix& centred, const Vector& shifts, const Question& question,
        const Probe& probe, const Options& options)
      : slab_(slab),
        centred_(centred),
        shifts_(shifts),
        census_(question.census),
        probe_(probe),
        loss_(make_loss(options.loss)),
        flip_cost_(question.flips ? options.label_cost * loss_->lipschitz() : 0),
        intercept_(probe.intercept + probe.coefficients.dot(shifts)),
        scores_(slab.rows()),
        columns_(first_indices(centred.columns())) {
    const Index features = centred.columns();
    const Eigen::ArrayXd sizes =
        census_.variances.head(features) + (census_.means.head(features) - shifts).cwiseAbs2();
    by_size_ = (sizes > 0).select(1 / (sizes * static_cast<double>((sizes > 0).count())), 0);
    if (slab.classifies()) {
      const double share =
          census_.class_weights[slab.layout.classes.size() == 2 ? 1 : probe.output] /
          census_.weight;
      class_merits_ = {0.5 + 0.25 / (1 - share), 0.5 + 0.25 / share};
    }
  }

  Finding run() {
    const bool has_band = probe_.reach > 0 && (loss_->pieces() != nullptr || flip_cost_ > 0);
    const double in_band = !has_band ? 0 : loss_->pieces() != nullptr ? 0.85 : 0.5;
    const double even = probe_.wanted < census_.rows ? (1 - in_band) * probe_.wanted : infinity;
    const double near = has_band && even < infinity ? band_rate(in_band * probe_.wanted) : 0;
    Finding found{{.slopes = Vector::Zero(centred_.columns())}};
    Tangent& tangent = found.tangent;
    Indices chosen;
    Terms terms;
    Tile chances;
    for (Index first = 0; first < slab_.rows(); first += kTileRows) {
      if (first % (64 * kTileRows) == 0) checkpoint();
      const Range tile{first, std::min(first + kTileRows, slab_.rows())};
      evaluate(tile, terms);
      const auto sums = reduce_rows(Range{0, tile.size()}, [&](auto at) {
        const auto weight = at(terms.weights);
        at.set(&scores_[first], weight * at(terms.slopes));
        at.set(chances, weight > 0 ? weight * at(terms.merits) * (even + near * at(terms.nearness))
                                   : weight);
        return std::array{weight * at(terms.values), weight * at(terms.slopes),
                          weight * at(terms.flipped)};
      });
      tangent.value += sums[0];
      tangent.by_intercept += sums[1];
      tangent.flipped += sums[2];
      centred_.add_transposed(tile, scores_.data(), tangent.slopes.data());
      for (Index k = 0; k < tile.size(); ++k) {
        if (lot_of(slab_.first_row + first + k) >= chances[k]) continue;
        chosen.push_back(first + k);
        found.drawn.push_back({slab_.classifies() ? terms.signs[k] : slab_.targets(0, first + k),
                               terms.weights[k], std::min(1.0, chances[k]), terms.values[k],
                               terms.slopes[k], terms.flipped[k]});
      }
    }
    tangent.slopes += tangent.by_intercept * (shifts_ - census_.means.head(shifts_.size()));
    found.rows = copy_rows(*slab_.matrix, chosen);
    return found;
  }

 private:
  void evaluate(Range tile, Terms& terms) {
    const Range all{0, tile.size()};
    const bool classifies = slab_.classifies();
    centred_.multiply(tile, probe_.coefficients.data(), scores_.data());
    Tile points;
    for (Index k = 0; k < tile.size(); ++k)
      terms.signs[k] = classifies ? slab_.sign(probe_.output, tile.begin + k) : 1;
    const double* const targets = slab_.targets.data() + tile.begin;
    const double* const weights = slab_.weights.size() > 0 ? &slab_.weights[tile.begin] : nullptr;
    for_rows(all, [&](auto at) {
      const auto score = at(&scores_[tile.begin]) + intercept_;
      at.set(points, classifies ? at(terms.signs) * score : score - at(targets));
      at.set(terms.weights, (weights != nullptr ? at(weights) : at.all(1)) * (1 / census_.weight));
      at.set(terms.merits,
             at(terms.signs) > 0 ? at.all(class_merits_[1]) : at.all(class_merits_[0]));
    });
    Expansion kept;
    loss_->expand(points.data(), tile.size(), kept);
    Expansion turned;
    if (flip_cost_ > 0) {
      for_rows(all, [&](auto at) { at.set(terms.values, -at(points)); });
      loss_->expand(terms.values.data(), tile.size(), turned);
    }
    const Expansion& other = flip_cost_ > 0 ? turned : kept;
    const double toll = flip_cost_ > 0 ? flip_cost_ * probe_.price : infinity;
    for_rows(all, [&, steepest = loss_->lipschitz()](auto at) {
      const auto gain = at(other.values) - toll - at(kept.values);
      at.set(terms.values, at(kept.values) + simd::max(gain, 0.0));
      at.set(terms.slopes, at(terms.signs) * (gain > 0 ? -at(other.slopes) : at(kept.slopes)));
      at.set(terms.flipped, gain > 0 ? at.all(1) : at.all(0));
      at.set(points, gain > 0 ? -at(points) : at(points));
      at.set(terms.nearness, simd::min(simd::abs(gain), 1e90) / steepest);
    });
    find_nearness(all, points, terms.nearness);
    if (probe_.by_leverage || centred_.sparse_rows() != nullptr)
      weigh_by_leverage(tile, terms.merits);
  }

  // From the distance to a flip. It falls as one over the distance to the nearest bend within the
  // reach, and faster beyond.
  void find_nearness(Range all, const Tile& points, Tile& nearness) const {
    const Pieces* pieces = loss_->pieces();
    for (std::size_t j = 0; pieces != nullptr && j < kinks_.size(); ++j) {
      const double low = kinks_[j] + pieces->softening * pieces->slopes[j];
      const double high = kinks_[j] + pieces->softening * pieces->slopes[j + 1];
      for_rows(all, [&](auto at) {
        at.set(nearness, simd::min(at(nearness),
                                   simd::max(simd::max(low - at(points), at(points) - high), 0.0)));
      });
    }
    for_rows(all, [&, by_reach = probe_.reach > 0 ? 1 / probe_.reach : 0](auto at) {
      const auto distance = simd::min(at(nearness) * by_reach, 1e30);
      at.set(nearness, 1 / ((distance + 0.02) * (1 + distance * distance)));
    });
  }

  void weigh_by_leverage(Range tile, Tile& merits) const {
    Vector row(centred_.sparse_rows() != nullptr ? 0 : centred_.columns());
    for (Index k = 0; k < tile.size(); ++k) {
      if (row.size() > 0) centred_.gather(tile.begin + k, columns_, row.data());
      const double leverage = row.size() > 0
                                  ? row.cwiseAbs2().dot(by_size_)
                                  : centred_.sparse_rows()->square(tile.begin + k, by_size_.data());
      merits[k] *= (1 + leverage) / 2;
    }
  }

  // The factor at which this slab's share of the wanted rows is drawn, judged from some of its
  // tiles.
  double band_rate(double wanted) {
    constexpr Index kEvery = 16;
    std::vector<double> merits;
    double weight = 0;
    Terms terms;
    const Index stride = slab_.rows() > 8 * kEvery * kTileRows ? kEvery * kTileRows : 2 * kTileRows;
    for (Index first = 0; first < slab_.rows(); first += stride) {
      const Range tile{first, std::min(first + kTileRows, slab_.rows())};
      evaluate(tile, terms);
      for (Index k = 0; k < tile.size(); ++k) {
        merits.push_back(terms.weights[k] * terms.merits[k] * terms.nearness[k]);
        weight += terms.weights[k];
      }
    }
    // The expected number is concave in the factor, so Newton's method stays below it.
    double rate = 0;
    for (int step = 0; step < 30; ++step) {
      const auto [count, slope] = reduce_rows(Range{0, std::ssize(merits)}, [&](auto at) {
        return std::array{simd::min(rate * at(merits), 1.0),
                          rate * at(merits) < 1 ? at(merits) : at.all(0)};
      });
      if (slope == 0 || count > 0.95 * wanted * weight) break;
      rate += (wanted * weight - count) / slope;
    }
    return rate;
  }

  const Slab& slab_;
  const Matrix& centred_;
  const Vector& shifts_;
  const Census& census_;
  const Probe& probe_;
  LossPtr loss_;
  std::vector<double> kinks_ =
      loss_->pieces() != nullptr ? loss_->pieces()->kinks() : std::vector<double>();
  double flip_cost_;
  double intercept_;
  Vector scores_;
  Indices columns_;
  Vector by_size_;
  std::array<double, 2> class_merits_ = {1, 1};
};

}  // namespace

std::vector<Finding> survey(const Slab& slab, const Question& question, const Options& options) {
  const auto [means, variances] = question.census.of_features(slab.matrix->columns());
  // Centring costs time, and saves digits only where a column lies far from 0.
  const bool is_far = (means.array().square() > 1e4 * variances.array()).any();
  const bool by_leverage = std::ranges::any_of(question.probes, &Probe::by_leverage);
  Vector shifts = is_far || by_leverage ? means : Vector::Zero(means.size());
  const MatrixPtr centred =
      is_far || by_leverage ? slab.matrix->centred(shifts, variances) : slab.matrix;
  std::vector<Finding> findings(question.probes.size());
  parallel_for(std::ssize(findings), [&](Index k) {
    findings[k] = Sweep(slab, *centred, shifts, question, question.probes[k], options).run();
  });
  return findings;
}

}  // namespace wasserfit
