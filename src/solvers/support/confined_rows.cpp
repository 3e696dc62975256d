#include "solvers/support/confined_rows.hpp"

#include <cmath>

#include "linalg/memory.hpp"
#include "linalg/quantile.hpp"
#include "linalg/symmetric.hpp"
#include "problem/require.hpp"

namespace wasserfit {
namespace {

using L = BlockLayout;

Index first_link(Index width) { return 2 + width; }
Index first_block(Index width, Index pieces) {
  return first_link(width) + (pieces - 1) * (width + 1);
}

}  // namespace

template <class Pack>
class ConfinedRows::View {
 public:
  View(ConfinedRows& rows, const Group& group, Pack* scratch)
      : group(group),
        state_(reinterpret_cast<Pack*>(rows.state_.data()) + group.state),
        rows_(rows),
        width_(rows.problem_.width()),
        scratch_(scratch) {}

  [[nodiscard]] Pack& weight() const { return state_[0]; }
  [[nodiscard]] Pack& sign() const { return state_[1]; }
  [[nodiscard]] Pack* point() const { return state_ + 2; }

  template <class Body>
  void each(const Body& body) const {
    Pack* own = state_ + first_block(width_, std::ssize(*group.pieces));
    for (const Index k : *group.pieces) {
      const RowPiece& piece = rows_.problem_.pieces[k];
      body(MoveBlock<Pack>(rows_.layout_, piece, sign(), own, scratch_ + width_ + 1));
      own += rows_.layout_.size_of(piece);
    }
  }

  void score(const Vector& coefficients, Pack& result) const {
    result = Pack{};
    for (Index j = 0; j < width_; ++j) result += coefficients[j] * point()[j];
  }

  // The shares' changes add up to 0. Centred twice: the largest conductance would magnify the
  // first round's error.
  template <class Field>
  void turn_into_currents(const Field& field) const {
    for (int round = 0; round < 2; ++round) {
      Pack total{};
      Pack sum{};
      each([&](const auto& block) {
        total += block[L::kConductance];
        sum += block[L::kConductance] * field(block);
      });
      sum /= total;
      each([&](const auto& block) { field(block) -= sum; });
    }
    each([&](const auto& block) { field(block) *= block[L::kConductance]; });
  }

  // The star's matrix is the variance of the pieces' gradients, weighted by conductance. Each link
  // joins one more piece to the mean of those before it.
  void link_pieces(Pack* with_price) const {
    Pack* const mean = scratch_;
    Pack* link = nullptr;
    Pack total{};
    each([&](const auto& block) {
      Pack* const gradient = link == nullptr ? mean : link;
      const Pack by_share = block.slope / block[L::kShare];
      for (Index j = 0; j < width_; ++j) gradient[j] = block.slope * point()[j];
      for (Index j = 0; j < block.size(); ++j)
        gradient[j] += by_share * (block[L::kMove][j] + block[L::kResponse][j]);
      gradient[width_] = -block[L::kPriceSlope];
      const Pack before = total;
      total += block[L::kConductance];
      if (link == nullptr) return static_cast<void>(link = state_ + first_link(width_));
      const Pack part = block[L::kConductance] / total;
      const Pack pull = weight() * before * part * (link[width_] - mean[width_]);
      for (Index j = 0; j <= width_; ++j) {
        link[j] -= mean[j];
        mean[j] += part * link[j];
        with_price[j] += pull * link[j];
      }
      link[width_] = before * part;
      link += width_ + 1;
    });
  }

  void add_point(const Pack& factor, Pack* sums) const {
    for (Index j = 0; j < width_; ++j) sums[j] += weight() * factor * point()[j];
  }

  const Group& group;

 private:
  Pack* state_;
  const ConfinedRows& rows_;
  Index width_;
  Pack* scratch_;
};

template <class Body>
Vector ConfinedRows::over_groups(Index count, const Body& body) {
  const Index tasks = std::ssize(scratch_);
  const Index groups = std::ssize(groups_);
  parallel_for(
      tasks,
      [&](Index task) {
        Vector& memory = scratch_[task];
        memory.head(count * lanes_).setZero();
        for (Index g = groups * task / tasks; g < groups * (task + 1) / tasks; ++g) {
          if (g % 64 == 63) checkpoint();
          simd::vectorised([&]<class Pack>() {
            Pack* const sums = reinterpret_cast<Pack*>(memory.data());
            body(View<Pack>(*this, groups_[g], sums + count), sums);
          });
        }
      },
      tasks < Blocks::kMost);
  Vector totals = Vector::Zero(count);
  for (const Vector& memory : scratch_)
    totals += memory.head(count * lanes_).reshaped(lanes_, count).colwise().sum();
  return totals;
}

ConfinedRows::ConfinedRows(const Confined& problem, const Choices& choices, BlockLayout layout,
                           double product, double price)
    : problem_(problem), layout_(std::move(layout)), lanes_(simd::width()) {
  form_groups(choices);
  const Index tasks = Blocks(0, 2 * static_cast<double>(state_.size())).count();
  scratch_.assign(tasks, Vector(lanes_ * (3 * problem.width() + 8 + layout_.scratch())));
  forecasts_.resize(groups_.size() * lanes_);
  weights_.resize(std::ssize(forecasts_));
  resting_.assign(forecasts_.size(), 0);
  list_products();
  start(product, price);
}

void ConfinedRows::form_groups(const Choices& choices) {
  Indices pieces;
  for (Index i = 0; i < problem_.rows(); ++i) {
    pieces.clear();
    for (Index k = 0; k < choices.rows(); ++k) {
      if (choices(k, i)) pieces.push_back(k);
    }
    const RowPiece& first = problem_.pieces[pieces[0]];
    if (pieces.size() == 1 && first.slope == 0 && !first.moves && !first.flipped) {
      settled_.push_back({i, pieces[0], 1});
    } else {
      rows_by_pieces_[pieces].push_back(i);
    }
  }
  Index packs = 0;
  for (const auto& [own, rows] : rows_by_pieces_) {
    for (Index first = 0; first < std::ssize(rows); first += lanes_) {
      const Index last = std::min(first + lanes_, std::ssize(rows));
      groups_.push_back({&own,
                         {rows.begin() + first, rows.begin() + last},
                         packs,
                         columns_,
                         std::ssize(groups_) * lanes_});
      packs += first_block(problem_.width(), std::ssize(own));
      const double weight = problem_.weights(picking(groups_.back().rows)).sum();
      for (const Index k : own) {
        packs += layout_.size_of(problem_.pieces[k]);
        degree_ += weight * layout_.degree_of(problem_.pieces[k]);
        columns_ += problem_.pieces[k].moves ? last - first : 0;
      }
    }
  }
  require_memory(static_cast<double>(packs * lanes_), "the rows' moves within the support",
                 problem_.region.is_box() ? "take fewer rows" : "take fewer rows, or a box alone");
  state_ = large_vector(packs * lanes_);
}

void ConfinedRows::list_products() {
  const Index width = problem_.width();
  const Index moving = problem_.moving;
  for (const Group& group : groups_) {
    const auto at = [&](Index pack) { return state_.data() + (group.state + pack) * lanes_; };
    Index place = first_link(width);
    for (Index k = 1; k < std::ssize(*group.pieces); ++k, place += width + 1)
      raising_.push_back({at(place), width, at(place + width), at(0), 1});
    for (const Index k : *group.pieces) {
      const RowPiece& piece = problem_.pieces[k];
      for (Index r = 0; r < layout_.shape.rank() && piece.slope != 0 && piece.moves; ++r) {
        const Index vector = place + L::kHead + (L::kInverse + 1) * moving + r * (moving + 1);
        const bool raises = layout_.shape.dense || r == layout_.shape.raising;
        (raises ? raising_ : lowering_)
            .push_back({at(vector), moving, at(vector + moving), at(0), piece.slope * piece.slope});
      }
      place += layout_.size_of(piece);
    }
  }
}

// A lane without a row of its own repeats the first, with no weight.
void ConfinedRows::start(double product, double price) {
  constexpr double kFaceMargin = 1;  // in usual moves
  constexpr double kBallMargin = 0.3;
  over_groups(0, [&]<class Pack>(const View<Pack>& view, Pack* /*sums*/) {
    const Indices& rows = view.group.rows;
    const auto row = [&](Index lane) { return rows[lane < std::ssize(rows) ? lane : 0]; };
    for (Index lane = 0; lane < lanes_; ++lane) {
      view.weight()[lane] = weights_[view.group.first_lane + lane] =
          lane < std::ssize(rows) ? problem_.weights[row(lane)] : 0;
      view.sign()[lane] = problem_.signs[row(lane)];
      for (Index j = 0; j < problem_.width(); ++j)
        view.point()[j][lane] = problem_.points(j, row(lane));
    }
    const auto images = [&](const Limit& limit, Pack* result, Pack& size) {
      for (Index lane = 0; lane < lanes_; ++lane) {
        const Vector image = problem_.image(limit, row(lane));
        for (Index j = 0; j < image.size(); ++j) result[j][lane] = image[j];
        size[lane] = limit.gauge == Gauge::largest ? image.maxCoeff() + kFaceMargin
                                                   : limit.size(image) + kBallMargin;
      }
    };
    const double share = 1 / static_cast<double>(view.group.pieces->size());
    view.each([&](const auto& block) { block.start(share, product, price, images); });
  });
}

void ConfinedRows::linearise(Symmetric& matrix) {
  const Index width = problem_.width();
  const Vector sums = over_groups(2 * width + 1, [&]<class Pack>(const View<Pack>& view, Pack* to) {
    view.each(
        [&](const auto& block) { block.linearise(view.weight(), to + width + 1, to, to[width]); });
    view.link_pieces(to);
  });
  matrix.setZero(width + 1, width + 1);
  matrix.row(width) = sums.head(width + 1);
  if (problem_.unknown.empty() || problem_.unknown[0] == width) return;
  matrix.diagonal().head(width) = sums.tail(width);
  add_products(raising_, 1, matrix);
  if (!lowering_.empty()) add_products(lowering_, -1, matrix);
}

void ConfinedRows::add_products(const std::vector<Product>& products, double sign,
                                Symmetric& matrix) const {
  const Index width = problem_.width();
  const auto fill = [&](Range range, Patch panel) {
    simd::vectorised([&]<class Pack>() {
      for (Index p = range.begin / lanes_; p * lanes_ < range.end; ++p) {
        const Product& product = products[p];
        const Pack root = simd::sqrt(simd::abs(product.factor * simd::load<Pack>(product.weight) *
                                               simd::load<Pack>(product.row_weight)));
        const Index first = p * lanes_ - range.begin;
        const Range kept{std::max<Index>(0, -first), std::min(lanes_, range.size() - first)};
        for (Index j = 0; j < width; ++j) {
          const Pack value =
              j < product.size ? root * simd::load<Pack>(product.vector + j * lanes_) : Pack{};
          double* const column = panel.values + j * panel.stride;
          if (kept.size() == lanes_) {
            simd::store(column + first, value);
          } else {
            for (Index lane = kept.begin; lane < kept.end; ++lane)
              column[first + lane] = value[lane];
          }
        }
      }
    });
  };
  Symmetric sum;
  sum_outer_products(std::ssize(products) * lanes_, width, fill, sum);
  matrix.topLeftCorner(width, width).triangularView<Eigen::Lower>() += sign * sum;
}

Vector ConfinedRows::aim(Aim aim, double closing, const Vector& variables) {
  closing_ = closing;
  const Index width = problem_.width();
  return over_groups(width + 1, [&]<class Pack>(const View<Pack>& view, Pack* slopes) {
    Pack score;
    view.score(variables, score);
    view.each([&](const auto& block) {
      block.aim(aim, closing, variables.data(), variables[width], score);
    });
    view.turn_into_currents([](const auto& block) -> Pack& { return block[L::kCurrent]; });
    Pack slope{};
    view.each([&](const auto& block) {
      slope += block.slope * (block[L::kShare] + block[L::kCurrent]);
      block.add_slope(view.weight(), slopes, slopes[width]);
    });
    view.add_point(slope, slopes);
  });
}

void ConfinedRows::follow(const Vector& direction) {
  const double price = direction[problem_.width()];
  over_groups(0, [&]<class Pack>(const View<Pack>& view, Pack* /*sums*/) {
    Pack score;
    view.score(direction, score);
    view.each([&](const auto& block) { block.set_potential(direction.data(), price, score); });
    view.turn_into_currents([](const auto& block) -> Pack& { return block.share_change(); });
    cones::Outlook<Pack> outlook;
    view.each([&](const auto& block) {
      block.share_change() += block[L::kCurrent];
      block.follow(direction.data(), price, closing_, outlook);
    });
    for (Index lane = 0; lane < simd::kWidth<Pack>; ++lane) {
      forecasts_[view.group.first_lane + lane] = {
          outlook.primal_pace[lane], outlook.dual_pace[lane], outlook.now[lane],
          outlook.by_primal[lane],   outlook.by_dual[lane],   outlook.by_both[lane]};
    }
  });
}

Step ConfinedRows::longest_step(double share, double laggards) const {
  const auto pace = [&](double Forecast::*which) {
    std::vector<Weighted> paces;
    for (Index k = 0; k < weights_.size(); ++k) {
      if (weights_[k] > 0 && forecasts_[k].*which > share)
        paces.push_back({forecasts_[k].*which, weights_[k]});
    }
    return value_below_top(paces, laggards * weights_.sum(), share);
  };
  return {share / pace(&Forecast::primal_pace), share / pace(&Forecast::dual_pace)};
}

double ConfinedRows::products(Step step, double share) const {
  double sum = 0;
  for (Index k = 0; k < weights_.size(); ++k)
    sum += weights_[k] * forecasts_[k].products(forecasts_[k].within(step, share));
  return sum;
}

Vector ConfinedRows::slope_ahead(double length) {
  const Index width = problem_.width();
  return over_groups(width + 1, [&]<class Pack>(const View<Pack>& view, Pack* slopes) {
    Pack slope{};
    view.each([&](const auto& block) {
      slope += block.slope * (block[L::kShare] + length * block.share_change());
      block.add_slope_ahead(length, view.weight(), slopes, slopes[width]);
    });
    view.add_point(slope, slopes);
  });
}

void ConfinedRows::advance(Step step, double share) {
  over_groups(0, [&]<class Pack>(const View<Pack>& view, Pack* /*sums*/) {
    cones::Steps<Pack> steps{};
    for (Index lane = 0; lane < simd::kWidth<Pack>; ++lane) {
      const Index k = view.group.first_lane + lane;
      const Step own = resting_[k] ? Step{0, 0} : forecasts_[k].within(step, share);
      steps.primal[lane] = own.primal;
      steps.dual[lane] = own.dual;
    }
    view.each([&](const auto& block) { block.advance(steps); });
  });
}

Vector ConfinedRows::rest_laggards() {
  constexpr double kJammedPace = 3;
  const Vector before = slope_ahead(0);
  over_groups(0, [&]<class Pack>(const View<Pack>& view, Pack* /*sums*/) {
    for (Index lane = 0; lane < lanes_; ++lane) {
      const Index k = view.group.first_lane + lane;
      if (forecasts_[k].dual_pace <= kJammedPace) continue;
      resting_[k] = 1;
      view.weight()[lane] = weights_[k] = 0;
    }
  });
  return before - slope_ahead(0);
}

Plan ConfinedRows::plan() const {
  Plan plan{settled_, Eigen::MatrixXd(problem_.moving, columns_)};
  for (const Group& group : groups_) {
    Index place = group.state + first_block(problem_.width(), std::ssize(*group.pieces));
    Index column = group.first_column;
    for (const Index k : *group.pieces) {
      const bool moves = problem_.pieces[k].moves;
      for (Index lane = 0; lane < std::ssize(group.rows); ++lane) {
        const double* const block = &state_[place * lanes_ + lane];
        plan.parts.push_back({group.rows[lane], k, block[0], moves ? column++ : -1});
        for (Index j = 0; j < problem_.moving && moves; ++j)
          plan.moves(j, column - 1) = block[(L::kHead + j) * lanes_];
      }
      place += layout_.size_of(problem_.pieces[k]);
    }
  }
  return plan;
}

Tolls ConfinedRows::tolls() {
  Tolls tolls;
  for (const Limit& limit : problem_.limits) tolls.emplace_back(limit.map.rows(), columns_);
  over_groups(0, [&]<class Pack>(const View<Pack>& view, Pack* /*sums*/) {
    const Index rows = std::ssize(view.group.rows);
    Index column = view.group.first_column;
    view.each([&](const auto& block) {
      block.read_tolls([&](Index limit, const Pack* forces) {
        for (Index lane = 0; lane < rows; ++lane) {
          for (Index j = 0; j < tolls[limit].rows(); ++j)
            tolls[limit](j, column + lane) = -forces[j][lane];
        }
      });
      column += block.piece.moves ? rows : 0;
    });
  });
  return tolls;
}

}  // namespace wasserfit
